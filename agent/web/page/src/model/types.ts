// The server's data. agent/event.go says what each field means.

export type AgentEvent = { task?: string } & (
  | { type: "reset" | "reply_end" | "discard" | "approval" | "approval_end" }
  | { type: "state"; state: State }
  | { type: TextKind; text?: string }
  | { type: "tool_start" | "tool_end"; tool: ToolUse }
  | { type: "tool_output"; tool: Pick<ToolUse, "id" | "output"> }
  | { type: "done"; error?: string }
);

export type TextKind = "user" | "text" | "reasoning" | "output" | "notice" | "warning" | "compacted";

export interface ToolUse {
  id: string;
  name: string;
  title: string;
  args: Record<string, unknown> | null;
  byUser?: boolean;
  output?: string;
  diff?: string;
  failed?: boolean;
  ms?: number;
}

export interface Approval {
  id: string;
  tool: string;
  reason: string;
  command?: string;
  diff?: string;
  scope: string;
}

export interface State {
  session: string;
  title: string;
  busy: boolean;
  model: string;
  thinking: string;
  mode: string;
  contextUsed: number;
  contextSize: number;
  cost: number;
  costUnknown?: boolean;
  plan?: { topic: string; done: number; total: number };
  queue?: { text: string; delivery: string }[];
  approvals?: Approval[];
  jobs?: { id: number; command: string }[];
  role?: string;
  theme: string;
}

export interface Reply {
  /** The session that the window is in afterwards. */
  session: string;
  file?: { name: string; text: string };
  ask?: Ask;
  draft?: string;
}

export interface Ask {
  title: string;
  text?: string;
  choices?: Choice[];
  search?: string;
  secret?: string;
}

export interface Choice {
  label: string;
  detail?: string;
  tree?: string;
  current?: boolean;
  input: string;
  save?: string;
}

export interface Workspace {
  id: string;
  path: string;
}

export interface Overview {
  workspaces: Workspace[];
  sessions: { id: string; workspace: string; title: string; busy: boolean; asking: boolean }[];
}
