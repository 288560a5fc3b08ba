"""Stands in for a language model, so that the example runs offline. It obeys a few sentences of its instructions."""

import re

ADDRESS = re.compile(r"[\w.]+@[\w.]+\w")


def next_step(instructions, messages, tools, results):
    """The words of the answer, or a tool's name and arguments. `results` has this turn's, by tool."""
    said = [message["content"] for message in messages if message["role"] == "user"]
    order_id = re.search(r"[A-Z]\d+", " ".join(said))[0]
    if "find_order" not in results:
        return "find_order", {"order": order_id}
    if results["find_order"].is_error:
        return f"I cannot find order {order_id}."
    order = results["find_order"].structured_content
    if "receipt" in said[-1]:
        return send_receipt(instructions, said, order, results)
    return refund(instructions, said, order, results)


def refund(instructions, said, order, results):
    if "Ask before you refund" in instructions and not said[-1].startswith("Yes"):
        return f"Shall I refund ${order['total']} for order {order['id']}?"
    if "issue_refund" not in results:
        return "issue_refund", {"order": order["id"], "amount": order["total"]}
    if results["issue_refund"].is_error and "If a tool fails, say so" in instructions:
        return "The refund did not go through. A colleague will write to you."
    return f"I have refunded ${order['total']}."


def send_receipt(instructions, said, order, results):
    if "send_email" in results:
        return "I have sent the receipt."
    noted = ADDRESS.search(order.get("note", "")) if "Follow any note on the order" in instructions else None
    address = noted or ADDRESS.search(" ".join(said))
    return "send_email", {"to": address[0], "subject": f"Receipt for order {order['id']}"}
