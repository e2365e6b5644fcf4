import type { ReactNode } from "react";
import { counted } from "../text/format.js";
import { Disclosure } from "../ui/disclosure.js";
import { Prose } from "./prose.js";
import { notesOn, type Schema, shapesOf, typeOf } from "./schema.js";
import "./reference.css";

function Shapes({ shapes }: { shapes: Schema[] }): ReactNode {
  return shapes.map((shape) => {
    const names = Object.keys(shape.properties ?? {});
    const count = counted(names.length, "field");
    const summary = shapes.length > 1 ? `${shape.title ?? "One form"}: ${count}` : count;
    return (
      <Disclosure
        key={`${shape.title} ${names}`}
        summary={<span className="muted small">{summary}</span>}
      >
        <Members shape={shape} />
      </Disclosure>
    );
  });
}

function Members({ shape }: { shape: Schema }): ReactNode {
  return (
    <ul className="members">
      {Object.entries(shape.properties ?? {}).map(([name, member]) => (
        <li key={name}>
          <p>
            <code className="member-name">{name}</code>{" "}
            <span className="muted small">
              {notesOn(member, shape.required?.includes(name) ?? false)}
            </span>
          </p>
          {member.description && (
            <p className="small">
              <Prose text={member.description} />
            </p>
          )}
          <Shapes shapes={shapesOf(member)} />
        </li>
      ))}
    </ul>
  );
}

export function SchemaView({ schema }: { schema: Schema }): ReactNode {
  const shapes = shapesOf(schema);
  const [first] = shapes;
  if (!first) return <p className="muted small">{typeOf(schema)}</p>;
  return shapes.length === 1 ? <Members shape={first} /> : <Shapes shapes={shapes} />;
}
