import { execFile } from "node:child_process"

const [program, ...args] = ["smol"]

// ask runs smol's hook. Any failure is an empty answer, so the host goes on.
const ask = (event) =>
  new Promise((resolve) => {
    const child = execFile(program, args, { timeout: 5000, windowsHide: true }, (_, stdout) => resolve(stdout))
    child.stdin.on("error", () => {}).end(JSON.stringify(event))
  })
    .then(JSON.parse)
    .catch(() => ({}))

const context = async (event) => (await ask(event)).hookSpecificOutput?.additionalContext

// failure is the event for a shell command that has failed.
const failure = (command, output) => ({ hook_event_name: "PostToolUseFailure", tool_input: { command }, error: output })
