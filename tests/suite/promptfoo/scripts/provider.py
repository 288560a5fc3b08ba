def call_api(prompt, options, context):
    print("Answering.")
    asked = context["prompt"]
    told = [options["config"]["shop"]["name"], context["vars"]["topic"], asked["config"]["tone"], asked["raw"]]
    return {"output": {"said": prompt, "told": told}, "tokenUsage": {"prompt": 3, "completion": 2}, "cost": 0.25}


async def later(prompt, options, context):
    return call_api(prompt, options, context)
