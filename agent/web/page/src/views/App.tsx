import type { VNode } from "preact";
import { started } from "../model/address";
import { link } from "../model/api";
import { ask } from "../model/input";
import { drawer, panel, panelSize, picking } from "../model/layout";
import { complaint, dismiss, question } from "../model/messages";
import { workspace } from "../model/session";
import { Past } from "../past/Past";
import { place } from "../past/place";
import { AskDialog } from "./AskDialog";
import { Conversation } from "./Conversation";
import { Dialog, IconButton } from "./controls";
import { Diff } from "./Diff";
import { Icon } from "./Icon";
import { Locked } from "./Locked";
import { Panel } from "./Panel";
import { Picker } from "./Picker";
import { Sidebar } from "./Sidebar";

export function App(): VNode | null {
  if (!started.value) return null;
  if (link.value === "locked") return <Locked />;
  return (
    <div
      class="app"
      data-panel={workspace.value ? panelSize.value : "closed"}
      data-drawer={drawer.value}
      style={{ "--panel": `${panel.value.width}vw` }}
    >
      <Sidebar />
      {place.value ? <Past at={place.value} /> : <Conversation />}
      {workspace.value && <Panel key={workspace.value} />}
      {ask.value && <AskDialog key={ask.value.title} asked={ask.value} />}
      {picking.value && <Picker />}
      <Question />
      <Toasts />
    </div>
  );
}

function Question(): VNode | null {
  if (!question.value) return null;
  const { title, text, answers, diff, settle } = question.value;
  return (
    <Dialog title={title} text={text} onClose={() => settle()}>
      {diff && <Diff diff={diff} />}
      <div class="actions">
        {["Cancel", ...answers].map((answer, i) => (
          <button
            key={answer}
            type="button"
            class={i === answers.length ? "button danger" : "button"}
            onClick={() => settle(answers[i - 1])}
          >
            {answer}
          </button>
        ))}
      </div>
    </Dialog>
  );
}

function Toasts(): VNode {
  const text = complaint.value;
  return (
    <div class="toasts" role="alert">
      {link.value === "down" && (
        <p class="toast">
          <span class="spinner" />
          <span>
            Reconnecting… If smol has stopped, run <code>smol-agent --web {location.port}</code>
          </span>
        </p>
      )}
      {text && (
        <p class="toast">
          <Icon name="alert" />
          <span>{text}</span>
          <IconButton icon="close" label="Dismiss" onClick={dismiss} />
        </p>
      )}
    </div>
  );
}
