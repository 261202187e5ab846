export default function (pi) {
  const message = (content) => ({ customType: "smol", content, display: false })
  const tell = (ctx, event) => context({ ...event, session_id: ctx.sessionManager.getSessionId(), cwd: ctx.cwd })

  // With smol installed for both the user and the project, the copy loaded last does the work.
  const self = (globalThis.smolExtension = {})
  const on = (name, handle) => pi.on(name, (...args) => (globalThis.smolExtension === self ? handle(...args) : undefined))

  on("before_agent_start", async ({ prompt }, ctx) => {
    // The message is stored with the session, so a resume has it already.
    const fresh = !ctx.sessionManager.getBranch().some((entry) => entry.message?.role === "user")
    const texts = await Promise.all([
      fresh && tell(ctx, { hook_event_name: "SessionStart", source: "startup" }),
      tell(ctx, { hook_event_name: "UserPromptSubmit", prompt }),
    ])
    const text = texts.filter(Boolean).join("\n\n")
    if (text) return { message: message(text) }
  })

  on("tool_result", async ({ isError, input, content }, ctx) => {
    if (!isError || !input.command) return
    const hint = await tell(ctx, failure(input.command, content.map((part) => part.text).join("\n")))
    if (hint) return { content: [...content, { type: "text", text: "\n" + hint }] }
  })

  // Sending a message after a compaction would start a turn, so the briefing joins each request instead.
  let latest = {}
  on("context", async ({ messages }, ctx) => {
    const at = messages.findIndex((m) => m.role === "compactionSummary")
    if (at < 0) return
    const { timestamp } = messages[at]
    if (latest.timestamp !== timestamp) {
      latest = { timestamp, text: await tell(ctx, { hook_event_name: "SessionStart", source: "compact" }) }
    }
    if (latest.text) return { messages: messages.toSpliced(at + 1, 0, { role: "custom", timestamp, ...message(latest.text) }) }
  })
}
