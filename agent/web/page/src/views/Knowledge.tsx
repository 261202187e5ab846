import { useSignal, useSignalEffect } from "@preact/signals";
import type { ComponentChildren, VNode } from "preact";
import { watch } from "../model/changes";
import { request, session, workspace } from "../model/session";
import { Icon } from "./Icon";
import { useLoad } from "./useLoad";

type Part = { path: string; problem?: string };
type Plan = Part & { topic: string; done: number; total: number; tasks: { text: string; done: boolean }[] | null };
type Memory = Part & { target: string; used: number; limit: number; entries: string[] | null };
type Skill = Part & { name: string; description: string; scope: string };
type Wiki = Part & { kind: string; entries: string[] | null };

const memories: Record<string, string> = { user: "About you", global: "In every project", memory: "In this project" };

/** The server's resources, read afresh whenever they change. Entries are plain text, as a model reads them. */
export function Knowledge({ shown }: { shown: boolean }): VNode | null {
  if (!shown) return null;
  return (
    <div class="knowledge scroll">
      <Resource<Plan> title="Plans" uri="smol://plans" none="No plan yet. /smol-plan makes one.">
        {({ topic, done, total, tasks }, i) => (
          <details open={i === 0}>
            <summary>
              <h3 class="grow">{topic}</h3>
              <Gauge label={`Tasks of ${topic}`} value={done} max={total} unit="tasks" />
            </summary>
            <ul>
              {tasks?.map((task, i) => (
                <li key={i} class="task">
                  <span class="tick" role="img" aria-label={task.done ? "Done" : "Open"}>
                    {task.done && <Icon name="check" />}
                  </span>
                  <span class="grow">{task.text}</span>
                </li>
              ))}
            </ul>
          </details>
        )}
      </Resource>
      <Resource<Memory> title="Memory" uri="smol://memory" none="Nothing is saved yet.">
        {({ target, used, limit, entries }) => (
          <Entries title={memories[target] ?? target} entries={entries}>
            <Gauge label={`Budget of ${target}`} value={used} max={limit} unit="characters" />
          </Entries>
        )}
      </Resource>
      <Resource<Skill> title="Skills" uri="smol://skills" none="No skills yet. The agent saves one when it learns a procedure.">
        {({ name, description, scope }) => (
          <Entries title={name} entries={[description]}>
            <small>{scope}</small>
          </Entries>
        )}
      </Resource>
      <Resource<Wiki> title="Wiki" uri="smol://wiki" none="This project has no wiki yet.">
        {({ kind, entries }) => <Entries title={kind.charAt(0).toUpperCase() + kind.slice(1)} entries={entries} />}
      </Resource>
    </div>
  );
}

function Resource<T extends Part>(props: {
  title: string;
  uri: string;
  none: string;
  children: (part: T, i: number) => VNode;
}): VNode {
  const changes = useSignal(0);
  useSignalEffect(() =>
    watch({ workspace: workspace.value, session: session.value, resource: [props.uri] }, () => changes.value++),
  );
  const { data, error } = useLoad(() => {
    changes.value;
    return session.value
      ? request<string>("resource", { text: props.uri }).then((json): T[] => JSON.parse(json) ?? [])
      : undefined;
  }).value;
  return (
    <section>
      <h2>{props.title}</h2>
      {error && <p class="failure">{error}</p>}
      {data?.length === 0 && <p class="none">{props.none}</p>}
      {data?.map((part, i) => (
        <article key={part.path} title={part.path}>
          {props.children(part, i)}
          {part.problem && <p class="failure">{part.problem}</p>}
        </article>
      ))}
    </section>
  );
}

function Entries({ title, entries, children }: { title: string; entries: string[] | null; children?: ComponentChildren }): VNode {
  return (
    <>
      <header>
        <h3 class="grow">{title}</h3>
        {children ?? (!entries?.length && <small>Empty</small>)}
      </header>
      <ul>
        {entries?.map((entry, i) => (
          <li key={i}>{entry}</li>
        ))}
      </ul>
    </>
  );
}

function Gauge({ label, value, max, unit }: { label: string; value: number; max: number; unit: string }): VNode {
  return (
    <>
      <small>
        {value.toLocaleString("en")} of {max.toLocaleString("en")} {unit}
      </small>
      <progress aria-label={label} value={value} max={max || 1} />
    </>
  );
}
