export const Smol = async ({ directory: cwd, client }) => {
  const compactions = new Map() // by session: the id of its latest compaction
  const snapshots = new Map() // by session: kept until it compacts, so that prompt caches hold
  let warning

  return {
    async config(config) {
      const smol = await ask({ hook_event_name: "Config", cwd })
      if (!smol.agent) return
      const own = config.agent ?? {}
      if (!own.conductor) config.default_agent ??= "conductor"
      if (config.default_agent === "plan") delete smol.agent.plan
      config.agent = { ...smol.agent, ...own }
      config.command = { ...smol.command, ...config.command }
      warning = smol.warning
    },

    async "experimental.chat.messages.transform"(_, { messages }) {
      const info = messages.findLast((m) => m.info.summary === true)?.info
      if (!info || compactions.get(info.sessionID) === info.id) return
      compactions.set(info.sessionID, info.id)
      snapshots.delete(info.sessionID)
    },

    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      if (!sessionID) return
      if (!snapshots.has(sessionID)) {
        const source = compactions.has(sessionID) ? "compact" : "startup"
        snapshots.set(sessionID, context({ hook_event_name: "SessionStart", source, session_id: sessionID, cwd }))
      }
      const text = await snapshots.get(sessionID)
      // With smol installed for both the user and the project, the other copy may have added it.
      if (!text || system.some((part) => part.includes(text))) return
      // Some local models refuse a second system message.
      system.push([system.pop(), text].filter(Boolean).join("\n\n"))
    },

    async "chat.message"({ sessionID }, { message, parts }) {
      if (warning) {
        client.tui.showToast({ body: { title: "smol", message: warning, variant: "warning" } }).catch(() => {})
        client.app.log({ body: { service: "smol", level: "warn", message: warning } }).catch(() => {})
        warning = undefined
      }
      if (globalThis.smolCounted === message.id) return
      globalThis.smolCounted = message.id
      const text = await context({ hook_event_name: "UserPromptSubmit", session_id: sessionID, cwd })
      // Parts are ordered by id, and this one goes last.
      const id = (parts.at(-1)?.id ?? "prt_" + message.id) + "z"
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", synthetic: true, text })
    },
  }
}
