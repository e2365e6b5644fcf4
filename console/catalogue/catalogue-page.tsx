import { Link, useSearch } from "@tanstack/react-router";
import { type ReactNode, useState } from "react";
import type { EventType } from "waybill/client";
import { useEventTypes } from "../api/queries.js";
import { Prose } from "../reference/prose.js";
import { SchemaView } from "../reference/schema-view.js";
import { Page } from "../shell/page.js";
import { useSearchUpdate } from "../shell/use-search-update.js";
import { indented } from "../text/json-text.js";
import { Card } from "../ui/card.js";
import { Segments, Select } from "../ui/choices.js";
import { CodeBlock } from "../ui/code-block.js";
import { Loaded } from "../ui/loaded.js";
import { familiesOf } from "./families.js";
import "./catalogue.css";

const VIEWS = [
  { value: "example", label: "Example" },
  { value: "fields", label: "Fields" },
  { value: "schema", label: "JSON Schema" },
];

function SchemaOf({ schema, view }: { schema: object; view: string }): ReactNode {
  if (view === "fields") return <SchemaView schema={schema} />;
  return (
    <CodeBlock label="Schema of the data" kind="json" text={JSON.stringify(schema, null, 2)} />
  );
}

function Entry({
  type: { name, description, schema, raw_example: example },
}: {
  type: EventType;
}): ReactNode {
  const [view, setView] = useState("example");
  return (
    <Card title={name} description={<Prose text={description} />}>
      {schema && <Segments label="View" options={VIEWS} value={view} onChange={setView} />}
      {schema && view !== "example" ? (
        <SchemaOf key={name} schema={schema} view={view} />
      ) : (
        <CodeBlock label="Example data" kind="json" text={indented(example)} />
      )}
    </Card>
  );
}

function Catalogue({ types }: { types: EventType[] }): ReactNode {
  const { type: wanted } = useSearch({ from: "/tenants/$tenant/events" });
  const update = useSearchUpdate();
  const current = types.find(({ name }) => name === wanted) ?? types[0];
  if (!current) return null;
  return (
    <div className="catalogue">
      <Select
        label="Event type"
        options={types.map(({ name }) => ({ value: name, label: name }))}
        value={current.name}
        onChange={(type) => update({ type })}
      />
      <nav aria-label="Event types">
        {familiesOf(types).map(([title, members]) => (
          <div key={title}>
            <p className="muted small">{title}</p>
            {members.map(({ name }) => (
              <Link
                key={name}
                to="."
                search={{ type: name }}
                replace
                className="nav-item"
                aria-current={name === current.name ? "page" : undefined}
              >
                <code>{name}</code>
              </Link>
            ))}
          </div>
        ))}
      </nav>
      <Entry type={current} />
    </div>
  );
}

export function CataloguePage(): ReactNode {
  return (
    <Page
      title="Event catalogue"
      description="What each event means, and the data that it carries inside its profile's envelope."
    >
      <Loaded query={useEventTypes()}>{(types) => <Catalogue types={types} />}</Loaded>
    </Page>
  );
}
