// Sends the requests to toolhost, and writes what it prints as TypeScript literals for tsc to judge.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import * as sent from "./requests.mts";

const onePixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==";
writeFileSync("project/notes.txt", "雪ü🙂\n");
writeFileSync("project/dot.png", Buffer.from(onePixel, "base64"));
writeFileSync("project/page.pdf", "%PDF-1.4\n%\xff\n%%EOF\n", "latin1");
writeFileSync("home/resources/page.yaml", "uri: paper://page\nfile: page.pdf\n");

function toolhost(words, lines = []) {
  const input = lines.map((line) => JSON.stringify(line)).join("\n");
  const env = { ...process.env, TMPDIR: process.cwd() };
  const printed = execFileSync(process.argv[2], words, { cwd: "project", input, env, encoding: "utf8" });
  return printed.trimEnd().split("\n").map((line) => JSON.parse(line));
}

const batch = (format, lines) => toolhost(["batch", "--format", format, "--allow", "Bash"], lines);
const [anthropicTools] = toolhost(["tools", "--format", "anthropic"]);
const [openAiTools] = toolhost(["tools", "--format", "openai"]);
const [userMessage, ...results] = batch("anthropic", [sent.anthropicMessage, ...sent.toolUses]);
const [toolMessages, outputs, ...singles] = batch("openai", [sent.chatMessage, sent.responseOutput, ...sent.toolCalls]);

assert.ok(anthropicTools.length > 0 && anthropicTools.length === openAiTools.length);
for (const answers of [userMessage.content, results]) {
  assert.deepEqual(answers.map((answer) => answer.tool_use_id), sent.ids);
  assert.equal(answers.filter((answer) => answer.is_error).length, sent.failures);
  assert.match(answers[0].content[0].text, /雪ü🙂/);
  assert.ok(answers[1].content.some((block) => block.type === "image"));
  assert.equal(answers[2].content[0].type, "document");
}
for (const answers of [toolMessages, outputs, singles]) {
  assert.deepEqual(answers.map((answer) => answer.tool_call_id ?? answer.call_id), sent.ids);
  assert.equal(answers.filter((answer) => (answer.content ?? answer.output).startsWith("Error: ")).length, sent.failures);
}

const literal = (value, type) => `(${JSON.stringify(value)}) satisfies ${type};`;
writeFileSync(
  "answers.mts",
  [
    'import type Anthropic from "@anthropic-ai/sdk";',
    'import type OpenAI from "openai";',
    literal(anthropicTools, "Anthropic.Tool[]"),
    literal(userMessage, "Anthropic.MessageParam"),
    literal(results, "Anthropic.ToolResultBlockParam[]"),
    literal(openAiTools, "OpenAI.ChatCompletionFunctionTool[]"),
    literal([...toolMessages, ...singles], "OpenAI.ChatCompletionToolMessageParam[]"),
    literal(outputs, "OpenAI.Responses.ResponseInputItem.FunctionCallOutput[]"),
    "// @ts-expect-error Shows that the types are in force: a stray key must fail.",
    literal({ ...results[0], stray: 1 }, "Anthropic.ToolResultBlockParam"),
    "// @ts-expect-error So must the other API's shape.",
    literal(results[0], "OpenAI.ChatCompletionToolMessageParam"),
  ].join("\n"),
);
