"""Asks the same question as official_sdks_test.ts, through each maker's own SDK.

Usage: official_sdks.py SERVICE URL KEY
"""

import json
import sys

SYSTEM, QUESTION, RESULT = "Be brief.", "Where is A17?", "shipped"
ARGS = {"order": "A17"}
SCHEMA = {"type": "object", "properties": {"order": {"type": "string"}}, "required": ["order"]}
TOOL = {"name": "find", "description": "Finds it."}


def gemini(url, key, vertexai=False):
    from google import genai

    options = {"base_url": url, "api_version": "v1beta1" if vertexai else "v1beta"}
    client = genai.Client(api_key=key, vertexai=vertexai, http_options=options)
    ids = {} if vertexai else {"id": "call_1"}
    result = {"name": "find", "content": RESULT}
    client.models.generate_content(
        model="gemini-2.5-flash",
        contents=[
            {"role": "user", "parts": [{"text": QUESTION}]},
            {"role": "model", "parts": [{"function_call": {**ids, "name": "find", "args": ARGS}}]},
            {"role": "user", "parts": [{"function_response": {**ids, "name": "find", "response": result}}]},
        ],
        config={
            "system_instruction": {"parts": [{"text": SYSTEM}]},
            "temperature": 0.5,
            "max_output_tokens": 9,
            "tools": [{"function_declarations": [{**TOOL, "parameters_json_schema": SCHEMA}]}],
        },
    )


def vertex(url, key):
    gemini(url, key, vertexai=True)


def azure(url, key):
    from openai import AzureOpenAI

    call = {"id": "call_1", "type": "function", "function": {"name": "find", "arguments": json.dumps(ARGS)}}
    AzureOpenAI(azure_endpoint=url, api_key=key, api_version="2024-10-21").chat.completions.create(
        model="support",
        messages=[
            {"role": "system", "content": SYSTEM},
            {"role": "user", "content": QUESTION},
            {"role": "assistant", "content": None, "tool_calls": [call]},
            {"role": "tool", "tool_call_id": "call_1", "content": RESULT},
        ],
        temperature=0.5,
        max_completion_tokens=9,
        tools=[{"type": "function", "function": {**TOOL, "parameters": SCHEMA}}],
    )


def bedrock(url, key):
    import boto3

    client = boto3.client(
        "bedrock-runtime", "us-east-1", endpoint_url=url, aws_access_key_id="id", aws_secret_access_key=key
    )
    client.converse(
        modelId="us.amazon.nova-pro-v1:0",
        system=[{"text": SYSTEM}],
        messages=[
            {"role": "user", "content": [{"text": QUESTION}]},
            {"role": "assistant", "content": [{"toolUse": {"toolUseId": "call_1", "name": "find", "input": ARGS}}]},
            {"role": "user", "content": [{"toolResult": {"toolUseId": "call_1", "content": [{"text": RESULT}]}}]},
        ],
        inferenceConfig={"maxTokens": 9, "temperature": 0.5},
        toolConfig={"tools": [{"toolSpec": {**TOOL, "inputSchema": {"json": SCHEMA}}}]},
    )


if __name__ == "__main__":
    service, *arguments = sys.argv[1:]
    {"gemini": gemini, "vertex": vertex, "azure": azure, "bedrock": bedrock}[service](*arguments)
