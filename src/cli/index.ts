// The entry point. `hook` and `mcp` speak a protocol on the standard streams; every other command
// returns a verdict.
import { isTerminal, writeToStream } from "../system/streams.ts";

async function runProgram(args: string[]): Promise<void> {
  if (String(args) === "hook") return void (await import("../hook/index.ts"));
  if (String(args) === "mcp") return (await import("../mcp/server.ts")).startMcpServer();
  const { stdout, stderr, exitCode } = await (await import("./main.ts")).main(args, {
    colour: isTerminal(1) && !process.env.NO_COLOR && process.env.TERM !== "dumb",
    progress: (message) => writeToStream(2, `${message}…\n`),
  });
  writeToStream(1, stdout);
  writeToStream(2, stderr);
  process.exit(exitCode);
}

// No top-level await: the build is CommonJS, which Node starts sooner.
void runProgram(process.argv.slice(2));
