// Makes calls with the TypeScript package. ../driver.py describes the input and the output.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { fromJsonString, toJsonString } from "@bufbuild/protobuf";
import { connect, GameService, Refusal } from "@tictactoe/client/node";

const { SERVER, TOKEN, TOKEN_FILE, TIMEOUT, MAX_CALLS, CA_FILE, CERT_FILE, KEY_FILE } = process.env;
const read = (file) => file && readFileSync(file, "utf8");
const referee = connect(`${CA_FILE ? "https" : "http"}://${SERVER}`, {
  token: TOKEN_FILE ? async () => read(TOKEN_FILE) : TOKEN,
  timeoutMs: 1000 * Number(TIMEOUT),
  maxCalls: MAX_CALLS && Number(MAX_CALLS),
  tls: CA_FILE && { ca: read(CA_FILE), cert: read(CERT_FILE), key: read(KEY_FILE) },
});
console.log("ready");

async function call(number, method, json) {
  const name = method[0].toLowerCase() + method.slice(1);
  const { input, output } = GameService.method[name.replace("follow", "list")];
  try {
    const started = referee[name](fromJsonString(input, json));
    for await (const message of started instanceof Promise ? [started] : started) {
      console.log(number, "message", toJsonString(output, message));
    }
    console.log(number, "end", "{}");
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    const { code, reason, message, facts } = error;
    console.log(number, "end", JSON.stringify({ code, reason, message, facts }));
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const [number, method, ...json] = line.split(" ");
  call(number, method, json.join(" "));
}
referee.close();
