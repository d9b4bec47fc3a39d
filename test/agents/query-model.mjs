// Takes a JSON array of `{ url, timeoutSeconds }`, queries each model on the current runtime, and
// prints a JSON array with each response text or serialized finding.
import { queryModel } from "../../src/agents/models/client.ts";
import { createOpenAiCompatibleProvider } from "../../src/agents/models/providers.ts";

const request = { provider: "own", model: "m", system: "", prompt: "Où ?", maxTokens: 1 };
const outputs = [];
for (const { url, timeoutSeconds } of JSON.parse(process.argv[2])) {
  const endpoint = { ...createOpenAiCompatibleProvider(url), key: "a-key" };
  try {
    outputs.push((await queryModel(endpoint, request, timeoutSeconds)).text);
  } catch (error) {
    outputs.push(JSON.stringify(error.finding));
  }
}
console.log(JSON.stringify(outputs));
