import { Library, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { EventType } from "waybill/client";
import { api } from "../api/client.js";
import { useWholeCatalogue } from "../api/queries.js";
import { Page } from "../shell/page.js";
import { Badge, Tags } from "../ui/badge.js";
import { Button } from "../ui/button.js";
import { DeleteButton } from "../ui/delete-button.js";
import { Disclosure } from "../ui/disclosure.js";
import { EmptyState } from "../ui/empty-state.js";
import { Loaded } from "../ui/loaded.js";
import { Table } from "../ui/table.js";
import { EventTypeDialog } from "./event-type-dialog.js";

interface TypesProps {
  types: EventType[];
  onEdit(type: EventType): void;
}

function OwnTypes({ types, onEdit }: TypesProps): ReactNode {
  if (types.length === 0) {
    return (
      <EmptyState icon={Library} title="No types of your own yet">
        You can publish any type without an entry. One tells tenants what the event means, gives
        tests an example, and can hold each publish to a schema.
      </EmptyState>
    );
  }
  return (
    <Table
      label="Your event types"
      rows={types}
      keyOf={({ name }) => name}
      columns={[
        { title: "Name", width: "28%", folded: "lead", cell: ({ name }) => <code>{name}</code> },
        {
          title: "Description",
          cell: (type) => <span className="clipped">{type.description}</span>,
        },
        {
          title: "Publishes",
          width: "130px",
          cell: ({ schema }) =>
            schema ? <Badge tone="info" label="Checked" /> : <Badge label="No schema" />,
        },
        {
          title: "Actions",
          isUntitled: true,
          width: "160px",
          align: "end",
          folded: "trail",
          cell: (type) => (
            <>
              <Button variant="quiet" aria-label={`Edit ${type.name}`} onClick={() => onEdit(type)}>
                Edit
              </Button>
              <DeleteButton name={type.name} onDelete={() => api().eventTypes.delete(type.name)}>
                It leaves the catalogue, and publishes are no longer checked. Its events stay. If it
                took a built-in name, reports cause that event again.
              </DeleteButton>
            </>
          ),
        },
      ]}
    />
  );
}

export function EventTypesPage(): ReactNode {
  const catalogue = useWholeCatalogue();
  const [editing, setEditing] = useState<{ saved?: EventType }>();
  const add = catalogue.data && (
    <Button variant="primary" icon={Plus} onClick={() => setEditing({})}>
      Add event type
    </Button>
  );
  return (
    <Page
      title="Event types"
      description="Your platform's own events, which every tenant finds in its catalogue."
      actions={add}
    >
      <Loaded query={catalogue}>
        {(all) => (
          <>
            <OwnTypes
              types={all.filter((type) => !type.built_in)}
              onEdit={(saved) => setEditing({ saved })}
            />
            <Disclosure summary="The built-in types">
              <Tags names={all.filter((type) => type.built_in).map(({ name }) => name)} />
            </Disclosure>
            {editing && (
              <EventTypeDialog {...editing} catalogue={all} onClose={() => setEditing(undefined)} />
            )}
          </>
        )}
      </Loaded>
    </Page>
  );
}
