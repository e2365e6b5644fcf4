import { Link, Outlet, useSearch } from "@tanstack/react-router";
import {
  ChartColumn,
  ChevronLeft,
  Coins,
  KeyRound,
  Library,
  ScrollText,
  SearchCheck,
  Send,
  Webhook,
} from "lucide-react";
import { lazy, type ReactNode, Suspense } from "react";
import { hasStatus } from "../api/errors.js";
import { useTenant } from "../api/queries.js";
import { isOperator } from "../session/state.js";
import { useTenantId } from "../session/use-tenant-id.js";
import { MissingPage } from "./dead-ends.js";
import { type NavItem, Shell } from "./shell.js";

const ITEMS: NavItem[] = [
  { to: "/tenants/$tenant/endpoints", label: "Endpoints", icon: Webhook },
  { to: "/tenants/$tenant/deliveries", label: "Deliveries", icon: Send },
  { to: "/tenants/$tenant/troubleshoot", label: "Troubleshoot", icon: SearchCheck },
  { to: "/tenants/$tenant/analytics", label: "Analytics", icon: ChartColumn },
  { to: "/tenants/$tenant/events", label: "Event catalogue", icon: Library },
  { to: "/tenants/$tenant/credits", label: "Credits", icon: Coins },
  { to: "/tenants/$tenant/keys", label: "API keys", icon: KeyRound },
  { to: "/tenants/$tenant/audit", label: "Audit log", icon: ScrollText },
];

const DeliveryDrawer = lazy(async () => ({
  default: (await import("../deliveries/delivery-drawer.js")).DeliveryDrawer,
}));

export function TenantLayout(): ReactNode {
  const id = useTenantId();
  const tenant = useTenant(id);
  const { delivery } = useSearch({ from: "/tenants/$tenant" });
  const scope = (
    <>
      {isOperator() && (
        <Link to="/tenants" activeOptions={{ exact: true }}>
          <ChevronLeft />
          All tenants
        </Link>
      )}
      <span className="clipped">{tenant.isPending ? "\u00a0" : tenant.data?.name || id}</span>
    </>
  );
  return (
    <Shell scope={scope} items={ITEMS}>
      {hasStatus(tenant.error, 404) ? <MissingPage what="tenant" /> : <Outlet />}
      <Suspense>{delivery && <DeliveryDrawer id={delivery} />}</Suspense>
    </Shell>
  );
}
