export default function (pi) {
  const message = (content) => ({ customType: "smol", content, display: false })
  const tell = (ctx, event) => context({ ...event, session_id: ctx.sessionManager.getSessionId(), cwd: ctx.cwd })

  // With smol installed for both the user and the project, the copy loaded last does the work.
  const self = (globalThis.smolExtension = {})
  const on = (name, handle) => pi.on(name, (_, ctx) => (globalThis.smolExtension === self ? handle(ctx) : undefined))

  on("before_agent_start", async (ctx) => {
    // The message is stored with the session, so a resume has it already.
    const fresh = !ctx.sessionManager.getBranch().some((entry) => entry.message?.role === "user")
    const texts = await Promise.all([
      fresh && tell(ctx, { hook_event_name: "SessionStart", source: "startup" }),
      tell(ctx, { hook_event_name: "UserPromptSubmit" }),
    ])
    const text = texts.filter(Boolean).join("\n\n")
    if (text) return { message: message(text) }
  })

  on("session_compact", async (ctx) => {
    const text = await tell(ctx, { hook_event_name: "SessionStart", source: "compact" })
    if (text) pi.sendMessage(message(text))
  })
}
