"""The tools and words that every Python agent shares."""

import json
import sys

TRIAGE = "You answer for a shop. Look the order up, and hand refunds over."
REFUNDS = "You refund orders."


def question() -> str:
    return json.load(sys.stdin)["case"]["input"]


def find_order(order: str) -> dict:
    """Looks an order up."""
    if order != "A17":
        raise LookupError("No such order")
    return {"order": order, "total": 40}


def find_customer(email: str) -> str:
    """Looks a customer up."""
    return "Ada, a customer since 2020"


def issue_refund(order: str, amount: int) -> dict:
    """Pays money back."""
    return {"refunded": amount}


def close_account(email: str) -> dict:
    """Closes an account for good."""
    return {"closed": True}
