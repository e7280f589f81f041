"""Holds the tools, calls and results in the runtime's snapshots to the types of the providers' SDKs."""

import json
from collections.abc import Iterator
from pathlib import Path

from anthropic import types as anthropic
from google.genai import types as gemini
from openai.types import chat, responses
from openai.types.responses.response_input_param import FunctionCallOutput
from pydantic import BaseModel, TypeAdapter

SNAPSHOTS = Path(__file__).resolve().parents[1] / "runtime/tests/runtime/snapshots"
# For each provider, the types of a tool, a call and a result.
TYPES = {
    "Anthropic": (anthropic.ToolParam, anthropic.ToolUseBlockParam, anthropic.ToolResultBlockParam),
    "OpenAiChat": (
        chat.ChatCompletionFunctionToolParam,
        chat.ChatCompletionMessageFunctionToolCallParam,
        chat.ChatCompletionToolMessageParam,
    ),
    "OpenAiResponses": (responses.FunctionToolParam, responses.ResponseFunctionToolCallParam, FunctionCallOutput),
    "Gemini": (gemini.Tool, gemini.Part, gemini.Part),
}


def plain(value: object) -> object:
    """`value` as JSON data. This also forces the lists that pydantic validates lazily."""
    if isinstance(value, BaseModel):
        return value.model_dump(mode="json", by_alias=True, exclude_unset=True)
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, (list, Iterator)):
        return [plain(item) for item in value]
    return value


for provider, types in TYPES.items():
    snapshot = json.loads((SNAPSHOTS / f"runtime__providers__{provider}.snap").read_text().split("---\n", 2)[2])
    for part, kind in zip(("tools", "calls", "results"), types):
        adapter = TypeAdapter(kind)
        for item in snapshot[part]:
            # A key that the type lacks is dropped, and so shows as a difference.
            validated = plain(adapter.validate_python(item))
            if validated != item:
                raise SystemExit(f"{provider}: {item}\nis read as {validated}")
    print(f"{provider}: {sum(map(len, snapshot.values()))} values match the SDK's types")
