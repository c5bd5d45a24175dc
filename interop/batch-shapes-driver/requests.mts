// What the APIs send, held to the SDKs' own types.
import type Anthropic from "@anthropic-ai/sdk";
import type OpenAI from "openai";

const calls = [
  { name: "Read", input: { file_path: "notes.txt" } },
  { name: "Read", input: { file_path: "dot.png" } },
  { name: "ReadMcpResource", input: { uri: "paper://page" } },
  { name: "Bash", input: { command: "true" } },
  { name: "Write", input: { file_path: "refused.txt", content: "" } },
  { name: "NoSuchTool", input: {} },
];

export const ids = calls.map((_, index) => `call_${index}`);
export const failures = 2;

export const toolUses = calls.map(
  (call, index): Anthropic.ToolUseBlock => ({ type: "tool_use", id: ids[index], caller: { type: "direct" }, ...call }),
);

export const anthropicMessage: Pick<Anthropic.Message, "role" | "content"> = {
  role: "assistant",
  content: [{ type: "text", text: "Looking.", citations: null }, ...toolUses],
};

export const toolCalls = calls.map(
  ({ name, input }, index): OpenAI.ChatCompletionMessageFunctionToolCall => ({
    type: "function",
    id: ids[index],
    function: { name, arguments: JSON.stringify(input) },
  }),
);

export const chatMessage: OpenAI.ChatCompletionMessage = {
  role: "assistant",
  content: null,
  refusal: null,
  tool_calls: toolCalls,
};

export const responseOutput: OpenAI.Responses.ResponseOutputItem[] = [
  { type: "reasoning", id: "thought", summary: [] },
  ...toolCalls.map(
    (call): OpenAI.Responses.ResponseFunctionToolCall => ({ type: "function_call", call_id: call.id, ...call.function }),
  ),
];
