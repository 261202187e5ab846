// The server's instructions carry a snapshot too, so that memory arrives even if this plugin is not
// loaded. That one dates from the server's start, and one server outlives many sessions.
const serverSnapshot = /(<server name="smol">(?:(?!<\/server>)[^])*?)\s*# smol memory\n[^]*?(?=\n\s*<\/server>)/g
const withoutServerSnapshot = (text) => text.replace(serverSnapshot, "$1")

// snapshots returns a function that gives a session's snapshot. A session keeps
// the same text until its next compaction, so that prompt caches hold.
const snapshots = (cwd) => {
  const kept = new Map()
  return (sessionID, compaction) => {
    if (!kept.has(sessionID) || kept.get(sessionID).compaction !== compaction) {
      const source = compaction ? "compact" : "startup"
      const text = context({ hook_event_name: "SessionStart", source, session_id: sessionID, cwd })
      kept.set(sessionID, { compaction, text })
    }
    return kept.get(sessionID).text
  }
}

// withSnapshot returns the texts of a system prompt, with the snapshot once among them.
const withSnapshot = (system, snapshot) => {
  // With smol installed for both the user and the project, the other copy may have added it.
  if (system.some((text) => text.endsWith(snapshot))) return system
  const texts = system.map(withoutServerSnapshot)
  // The snapshot joins the last text, since some local models refuse a second system message.
  texts.push([texts.pop(), snapshot].filter(Boolean).join("\n\n"))
  return texts
}

// onPrompt returns what smol adds to a prompt. Of two copies of this plugin, only the first asks.
const onPrompt = async (sessionID, messageID, prompt, cwd) => {
  if (globalThis.smolCounted === messageID) return
  globalThis.smolCounted = messageID
  return context({ hook_event_name: "UserPromptSubmit", session_id: sessionID, prompt, cwd })
}

// server is the plugin for opencode 1.
const server = async ({ directory: cwd, client }) => {
  const snapshotFor = snapshots(cwd)
  const compactions = new Map() // by session: the id of its latest compaction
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
      if (info) compactions.set(info.sessionID, info.id)
    },

    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      const snapshot = sessionID && (await snapshotFor(sessionID, compactions.get(sessionID)))
      if (snapshot) system.splice(0, system.length, ...withSnapshot(system, snapshot))
    },

    async "chat.message"({ sessionID }, { message, parts }) {
      if (warning) {
        client.tui.showToast({ body: { title: "smol", message: warning, variant: "warning" } }).catch(() => {})
        client.app.log({ body: { service: "smol", level: "warn", message: warning } }).catch(() => {})
        warning = undefined
      }
      const prompt = parts.find((part) => part.type === "text" && !part.synthetic)?.text
      const text = await onPrompt(sessionID, message.id, prompt, cwd)
      // Parts are ordered by id, and this one goes last.
      const id = (parts.at(-1)?.id ?? "prt_" + message.id) + "z"
      if (text) parts.push({ id, sessionID, messageID: message.id, type: "text", synthetic: true, text })
    },

    async "tool.execute.after"({ tool, sessionID, args }, result) {
      if (tool !== "bash" || !result?.metadata?.exit) return
      const hint = await context({ ...failure(args?.command, result.output), session_id: sessionID, cwd })
      if (hint) result.output += "\n\n" + hint
    },
  }
}

// smol describes its agents in version 1's terms. Version 2 has other names for two tools.
const renamedTools = { bash: "shell", task: "subagent" }

const denials = (permission) =>
  Object.entries(permission).flatMap(([tool, rule]) =>
    (rule === "deny" ? ["*"] : Object.keys(rule)).map((resource) => ({ action: renamedTools[tool] ?? tool, resource, effect: "deny" })),
  )

const modelOf = ({ model, variant }) => {
  const [providerID, ...id] = model.split("/")
  return { providerID, id: id.join("/"), ...(variant && { variant }) }
}

const applyRole = (agent, role) => {
  Object.assign(agent, { description: role.description, system: role.prompt, mode: role.mode })
  if (role.steps) agent.steps = role.steps
  if (role.model) agent.model = modelOf(role)
  if (role.mode === "primary") agent.permissions.push({ action: "question", resource: "*", effect: "allow" })
  agent.permissions.push(...denials(role.permission))
}

const switchTo = async (ctx, sessionID, agent, model) => {
  await ctx.session.switchAgent({ sessionID, agent })
  if (model) await ctx.session.switchModel({ sessionID, model })
}

// runCommand runs a command as its agent. A subagent hands the session back when it has finished.
const runCommand = async (ctx, command, { sessionID, prompt, delivery }) => {
  const { data: agent } = await ctx.agent.get({ agentID: command.agent })
  const before = await ctx.session.get({ sessionID })
  const text = command.template.replaceAll("$ARGUMENTS", () => prompt.text)
  await switchTo(ctx, sessionID, agent.id, agent.model)
  await ctx.session.prompt({ ...prompt, sessionID, text, delivery })
  if (agent.mode === "subagent") handBack(ctx, before).catch((error) => console.warn("smol:", error))
}

const handBack = async (ctx, { id: sessionID, agent, model }) => {
  await ctx.session.wait({ sessionID })
  // A new session has neither yet. The default agent is listed first.
  agent ??= (await ctx.agent.list()).data[0].id
  if (!model) {
    const { providerID, id } = (await ctx.model.default()).data
    model = { providerID, id }
  }
  await switchTo(ctx, sessionID, agent, model)
}

// opencode 2 lists a server's tools a moment after it connects, and does not hold a prompt back for that.
const awaitTools = async (ctx) => {
  for (const deadline = Date.now() + 5000; Date.now() < deadline; ) {
    if ((await ctx.tool.list()).some((tool) => tool.id === "smol_memory")) return
    const { data: servers } = await ctx.mcp.list()
    if (!["pending", "connected"].includes(servers.find((s) => s.name === "smol")?.status.status)) return
    await new Promise((resolve) => setTimeout(resolve, 25))
  }
}

// logFailure keeps a hook that a later opencode has broken from failing the user's turn.
const logFailure = (hook) => (event) => hook(event).catch((error) => console.warn("smol:", error))

// setup is the plugin for opencode 2, which lays the user's own agents and commands over these.
const setup = async (ctx) => {
  const cwd = ctx.location.directory
  const snapshotFor = snapshots(cwd)
  const smol = await ask({ hook_event_name: "Config", cwd })
  if (smol.warning) console.warn("smol:", smol.warning)

  await ctx.session.hook("context", logFailure(async (request) => {
    const role = smol.agent?.[request.agent]
    if (role?.temperature !== undefined) request.options.temperature = role.temperature
    if (role?.top_p !== undefined) request.options.topP = role.top_p
    Object.assign(request.options, role?.options)

    const isCompaction = (message) => message.role === "user" && message.content[0]?.text?.startsWith("<conversation-checkpoint>")
    const snapshot = await snapshotFor(request.sessionID, request.messages.findLast(isCompaction)?.id)
    if (!snapshot) return
    const texts = withSnapshot(request.system.map((part) => part.text), snapshot)
    request.system = texts.map((text, i) => ({ type: "text", ...request.system[i], text }))
    // A server's changed instructions are repeated in the history.
    for (const message of request.messages.filter((m) => m.role === "system")) {
      for (const part of message.content.filter((p) => p.text)) part.text = withoutServerSnapshot(part.text)
    }
  }))

  let toolsListed
  await ctx.session.hook("prompt", logFailure(async ({ sessionID, messageID, prompt }) => {
    const text = await onPrompt(sessionID, messageID, prompt.text, cwd)
    if (text) await ctx.session.synthetic({ sessionID, text, resume: false })
    toolsListed ??= awaitTools(ctx)
    await toolsListed
  }))

  await ctx.tool.hook("execute.after", logFailure(async (call) => {
    if (call.tool !== "shell" || !call.result?.metadata?.exit) return
    const parts = typeof call.result.content === "string" ? [{ type: "text", text: call.result.content }] : call.result.content
    const output = parts.map((part) => part.text).join("\n")
    const hint = await context({ ...failure(call.input.command, output), session_id: call.sessionID, cwd })
    if (hint) call.result = { ...call.result, content: [...parts, { type: "text", text: "\n" + hint }] }
  }))

  if (!smol.agent) return
  delete smol.agent.plan // It stays visible: were it hidden and the user's default, sessions would start in build.
  await ctx.agent.transform((agents) => {
    for (const [name, role] of Object.entries(smol.agent)) agents.update(name, (agent) => applyRole(agent, role))
    agents.default("conductor")
  })
  await ctx.command.transform((commands) => {
    for (const [name, command] of Object.entries(smol.command)) {
      commands.add({ name, description: command.description, execute: (input) => runCommand(ctx, command, input) })
    }
  })
}

export default { id: "smol", server, setup }
