def generate_tests(config):
    return [{"vars": {"topic": topic}} for topic in config["topics"]]
