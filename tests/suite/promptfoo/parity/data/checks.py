def get_assert(output, context):
    print("counting")
    return len(output.split()) / 4
