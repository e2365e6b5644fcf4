import { Link, useSearch } from "@tanstack/react-router";
import { Building2, Plus, SearchX } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { Tenant } from "waybill/client";
import { api } from "../api/client.js";
import { useListing } from "../api/paging.js";
import { Page } from "../shell/page.js";
import { useSearchUpdate } from "../shell/use-search-update.js";
import { Button } from "../ui/button.js";
import { EmptyState } from "../ui/empty-state.js";
import { Loaded, LoadMore } from "../ui/loaded.js";
import { SearchBox } from "../ui/search-box.js";
import { Table } from "../ui/table.js";
import { Time } from "../ui/time.js";
import { NewTenantDialog } from "./new-tenant-dialog.js";

function TenantTable({ tenants }: { tenants: Tenant[] }): ReactNode {
  return (
    <Table
      label="Tenants"
      rows={tenants}
      keyOf={({ id }) => id}
      columns={[
        {
          title: "Name",
          folded: "lead",
          cell: ({ id, name }) => (
            <Link
              to="/tenants/$tenant/endpoints"
              params={{ tenant: id }}
              className="row-link clipped"
            >
              {name?.trim() || id}
            </Link>
          ),
        },
        { title: "Id", cell: ({ id }) => <code className="clipped">{id}</code> },
        {
          title: "Contact",
          cell: ({ contact_email: email }) => email && <span className="clipped">{email}</span>,
        },
        {
          title: "Created",
          width: "130px",
          align: "end",
          folded: "hidden",
          cell: (tenant) => <Time at={tenant.created_at} as="date" />,
        },
      ]}
    />
  );
}

function NoTenants({ isSearch }: { isSearch: boolean }): ReactNode {
  return isSearch ? (
    <EmptyState icon={SearchX} title="No tenant matches">
      The search looks in ids, names and contact addresses.
    </EmptyState>
  ) : (
    <EmptyState icon={Building2} title="No tenants yet">
      A tenant is one of your customers. Add one here, or from your code with{" "}
      <code>PUT /api/v1/tenants/ID</code>.
    </EmptyState>
  );
}

export function TenantsPage(): ReactNode {
  const { q } = useSearch({ from: "/operator/tenants" });
  const update = useSearchUpdate();
  const tenants = useListing(["tenants", q], () => api().tenants.list({ q }));
  const [isAdding, setAdding] = useState(false);
  const add = (
    <Button variant="primary" icon={Plus} onClick={() => setAdding(true)}>
      Add tenant
    </Button>
  );
  return (
    <Page title="Tenants" description="Open one to see the console as its admins do." actions={add}>
      <SearchBox
        label="Search tenants"
        placeholder="Search by name, id or contact"
        value={q ?? ""}
        onChange={(text) => update({ q: text })}
      />
      <Loaded query={tenants}>
        {(all) =>
          all.length > 0 ? (
            <TenantTable tenants={all} />
          ) : (
            !tenants.hasNextPage && <NoTenants isSearch={Boolean(q)} />
          )
        }
      </Loaded>
      <LoadMore query={tenants} label={q ? "Search further" : undefined} />
      {isAdding && <NewTenantDialog onClose={() => setAdding(false)} />}
    </Page>
  );
}
