import { useQuery } from "@tanstack/react-query";
import { useSearch } from "@tanstack/react-router";
import { Download, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { api } from "../api/client.js";
import { Page } from "../shell/page.js";
import { useSearchUpdate } from "../shell/use-search-update.js";
import { groupedBy } from "../text/lists.js";
import { Badge } from "../ui/badge.js";
import { Disclosure, Disclosures } from "../ui/disclosure.js";
import { EmptyState } from "../ui/empty-state.js";
import { Loaded } from "../ui/loaded.js";
import { SearchBox } from "../ui/search-box.js";
import type { Tone } from "../ui/tone.js";
import { type Operation, operationsOf, parametersIn, schemaIn } from "./operations.js";
import { Prose } from "./prose.js";
import type { Schema } from "./schema.js";
import { SchemaView } from "./schema-view.js";

const TONES: Record<string, Tone> = {
  GET: "info",
  POST: "good",
  PUT: "warn",
  PATCH: "warn",
  DELETE: "bad",
};

function Part({ title, schema }: { title: string; schema: Schema | undefined }): ReactNode {
  return (
    <div className="operation-part">
      <h3>{title}</h3>
      {schema && <SchemaView schema={schema} />}
    </div>
  );
}

function OperationRow({ operation }: { operation: Operation }): ReactNode {
  const { method, path, summary, description = "", requestBody, responses } = operation;
  const request = Object.entries({
    Query: parametersIn(operation, "query"),
    Headers: parametersIn(operation, "header"),
    Body: schemaIn(requestBody?.content),
  });
  const heading = (
    <>
      <span className="method">
        <Badge tone={TONES[method]} label={method} />
      </span>
      <code>{path}</code>
      <span className="muted small">{summary}</span>
    </>
  );
  return (
    <Disclosure summary={heading}>
      {description.split("\n\n").map((paragraph) => (
        <p key={paragraph}>
          <Prose text={paragraph} />
        </p>
      ))}
      <div className="columns">
        <div>
          {request.map(
            ([title, schema]) => schema && <Part key={title} title={title} schema={schema} />,
          )}
        </div>
        <div>
          {Object.entries(responses).map(
            ([status, response]) =>
              status !== "default" && (
                <Part
                  key={status}
                  title={`${status} ${response.description}`}
                  schema={schemaIn(response.content)}
                />
              ),
          )}
        </div>
      </div>
    </Disclosure>
  );
}

function Groups({ operations, text }: { operations: Operation[]; text: string }): ReactNode {
  const words = text.toLowerCase().split(/\s+/);
  const found = operations.filter(({ method, path, summary }) =>
    words.every((word) => `${method} ${path} ${summary}`.toLowerCase().includes(word)),
  );
  if (found.length === 0) {
    return (
      <EmptyState icon={SearchX} title="No route matches">
        Try a part of its path, such as “endpoints”.
      </EmptyState>
    );
  }
  return groupedBy(found, ({ tags }) => tags?.[0] ?? "Other").map(([tag, members]) => (
    <div key={tag} className="stack tight">
      <h2>{tag}</h2>
      <Disclosures>
        {members.map((operation) => (
          <OperationRow key={operation.operationId} operation={operation} />
        ))}
      </Disclosures>
    </div>
  ));
}

export function ReferencePage(): ReactNode {
  const { q = "" } = useSearch({ from: "/operator/reference" });
  const update = useSearchUpdate();
  const operations = useQuery({
    queryKey: ["openapi"],
    queryFn: () => api().reference.openApi(),
    select: operationsOf,
    staleTime: "static",
  });
  const download = (
    <a className="button" href="../api/v1/openapi.json" download>
      <Download />
      OpenAPI document
    </a>
  );
  const description = (
    <Prose text="Send a key as `Authorization: Bearer KEY`. A refusal has `error.code` and `error.message`." />
  );
  return (
    <Page title="API reference" description={description} actions={download}>
      <SearchBox
        label="Search routes"
        placeholder="Search routes"
        value={q}
        onChange={(text) => update({ q: text })}
      />
      <Loaded query={operations}>{(all) => <Groups operations={all} text={q} />}</Loaded>
    </Page>
  );
}
