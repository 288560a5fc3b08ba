import json
import sys


def polite(context):
    return context["config"]["greeting"] + " {{ name }}, says " + context["provider"]["label"]


if __name__ == "__main__":
    print(polite(json.loads(sys.argv[1])))
