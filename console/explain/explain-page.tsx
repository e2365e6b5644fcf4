import { useInfiniteQuery } from "@tanstack/react-query";
import { useNavigate, useSearch } from "@tanstack/react-router";
import { SearchCheck, SearchX } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ExplanationQuery } from "waybill/client";
import { api } from "../api/client.js";
import { FieldError, hasStatus } from "../api/errors.js";
import { REFRESH_MS } from "../api/queries.js";
import { changing } from "../api/query-client.js";
import { useTenantId } from "../session/use-tenant-id.js";
import { Page } from "../shell/page.js";
import { EmptyState } from "../ui/empty-state.js";
import { TextField } from "../ui/fields.js";
import { Form, SubmitButton } from "../ui/form.js";
import { Loaded, LoadMore } from "../ui/loaded.js";
import { ExplanationView } from "./explanation-view.js";
import "./explain.css";

function IdForm({ id }: { id: string }): ReactNode {
  const navigate = useNavigate();
  const [typed, setTyped] = useState({ over: id, text: id });
  const text = typed.over === id ? typed.text : id;

  async function lookUp(): Promise<void> {
    // An id that is copied from JSON often comes with its quotes.
    const wanted = text.replace(/^[\s"']+|[\s"',]+$/g, "");
    if (!wanted) throw new FieldError("id", "Enter an id.");
    await changing(navigate({ to: ".", search: { id: wanted } }));
  }

  return (
    <div className="id-form">
      <Form onSubmit={lookUp} actions={<SubmitButton>Look up</SubmitButton>}>
        <TextField
          label="Task, document or event id"
          name="id"
          value={text}
          onChange={(next) => setTyped({ over: id, text: next })}
        />
      </Form>
    </div>
  );
}

function Answer({ id, kind }: { id: string; kind: ExplanationQuery["kind"] }): ReactNode {
  const tenant = useTenantId();
  const query = useInfiniteQuery({
    queryKey: ["explanation", tenant, id, kind],
    queryFn: ({ pageParam: cursor }) =>
      api().explanations.get(tenant, id, { kind, cursor, limit: 20 }),
    refetchInterval: ({ state }) => state.data?.pages.length === 1 && REFRESH_MS,
    initialPageParam: "",
    getNextPageParam: (page) => page.next_cursor,
  });
  if (hasStatus(query.error, 404)) {
    return (
      <EmptyState icon={SearchX} title="Nothing has this id">
        No task, document or event with it has been reported for this team, or its history has been
        erased. Check the id, and that the upload belongs to this team.
      </EmptyState>
    );
  }
  return (
    <Loaded query={query}>
      {({ pages }) =>
        pages[0] && (
          <ExplanationView
            explanation={{ ...pages[0], events: pages.flatMap(({ events }) => events) }}
          >
            <LoadMore query={query} label="Load older events" />
          </ExplanationView>
        )
      }
    </Loaded>
  );
}

export function ExplainPage(): ReactNode {
  const { id = "", kind } = useSearch({ from: "/tenants/$tenant/troubleshoot" });
  return (
    <Page
      title="Why did nothing arrive?"
      description="Follow a task, document or event to each of your endpoints."
    >
      <IdForm id={id} />
      {id ? (
        <Answer id={id} kind={kind as ExplanationQuery["kind"]} />
      ) : (
        <EmptyState icon={SearchCheck} title="Start with an id">
          You will see what was reported, which events that caused, and for each endpoint either the
          delivery or the reason why there was none.
        </EmptyState>
      )}
    </Page>
  );
}
