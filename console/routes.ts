import {
  createRootRoute,
  createRoute,
  lazyRouteComponent as lazy,
  redirect,
} from "@tanstack/react-router";
import { DELIVERY_FILTERS } from "./deliveries/filters.js";
import { canManage, isOperator, sessionState } from "./session/state.js";
import { LostPage } from "./shell/dead-ends.js";
import { OperatorLayout } from "./shell/operator-layout.js";
import { TenantLayout } from "./shell/tenant-layout.js";

/** Declares a page's search parameters. All are optional text, which the page itself judges. */
function parameters<Name extends string>(
  ...names: readonly Name[]
): (search: Record<string, unknown>) => Partial<Record<Name, string>> {
  return (search) =>
    Object.fromEntries(names.map((name) => [name, search[name]])) as Partial<Record<Name, string>>;
}

function goHome(): never {
  const tenant = sessionState().session?.tenant_id;
  if (tenant)
    throw redirect({ to: "/tenants/$tenant/endpoints", params: { tenant }, replace: true });
  throw redirect({ to: "/overview", replace: true });
}

function onlyIf(isAllowed: () => boolean): () => void {
  return () => void (isAllowed() || goHome());
}

const root = createRootRoute({ notFoundComponent: LostPage });
const home = createRoute({
  getParentRoute: () => root,
  path: "/",
  beforeLoad: (): void => goHome(),
});

const operator = createRoute({
  getParentRoute: () => root,
  id: "operator",
  beforeLoad: onlyIf(isOperator),
  component: OperatorLayout,
});
const inOperator = { getParentRoute: () => operator };

const tenant = createRoute({
  getParentRoute: () => root,
  path: "/tenants/$tenant",
  validateSearch: parameters("delivery"),
  beforeLoad: ({ params }): void => {
    if (!isOperator() && params.tenant !== sessionState().session?.tenant_id) goHome();
  },
  component: TenantLayout,
});
const inTenant = { getParentRoute: () => tenant };

const endpoint = createRoute({
  ...inTenant,
  path: "/endpoints/$endpoint",
  component: lazy(() => import("./endpoints/endpoint-page.js"), "EndpointPage"),
});
const inEndpoint = { getParentRoute: () => endpoint };

export const routeTree = root.addChildren([
  home,
  operator.addChildren([
    createRoute({
      ...inOperator,
      path: "/overview",
      component: lazy(() => import("./operator/overview-page.js"), "OverviewPage"),
    }),
    createRoute({
      ...inOperator,
      path: "/tenants",
      validateSearch: parameters("q"),
      component: lazy(() => import("./operator/tenants-page.js"), "TenantsPage"),
    }),
    createRoute({
      ...inOperator,
      path: "/event-types",
      component: lazy(() => import("./operator/event-types-page.js"), "EventTypesPage"),
    }),
    createRoute({
      ...inOperator,
      path: "/rejected",
      component: lazy(() => import("./operator/rejected-page.js"), "RejectedPage"),
    }),
    createRoute({
      ...inOperator,
      path: "/profiles",
      component: lazy(() => import("./operator/profiles-page.js"), "ProfilesPage"),
    }),
    createRoute({
      ...inOperator,
      path: "/operations",
      component: lazy(() => import("./operator/operations-page.js"), "OperationsPage"),
    }),
    createRoute({
      ...inOperator,
      path: "/audit",
      validateSearch: parameters("action", "target"),
      component: lazy(() => import("./audit/audit-pages.js"), "PlatformAuditPage"),
    }),
    createRoute({
      ...inOperator,
      path: "/keys",
      component: lazy(() => import("./keys/keys-pages.js"), "PlatformKeysPage"),
    }),
    createRoute({
      ...inOperator,
      path: "/reference",
      validateSearch: parameters("q"),
      component: lazy(() => import("./reference/reference-page.js"), "ReferencePage"),
    }),
  ]),
  tenant.addChildren([
    createRoute({
      ...inTenant,
      path: "/",
      beforeLoad: ({ params }): void => {
        throw redirect({ to: "/tenants/$tenant/endpoints", params, replace: true });
      },
    }),
    createRoute({
      ...inTenant,
      path: "/endpoints",
      component: lazy(() => import("./endpoints/endpoints-page.js"), "EndpointsPage"),
    }),
    // Not endpoints/new: a platform may import an endpoint with the id "new".
    createRoute({
      ...inTenant,
      path: "/endpoints/~new",
      beforeLoad: onlyIf(canManage),
      component: lazy(() => import("./endpoints/form/add-page.js"), "AddEndpointPage"),
    }),
    createRoute({
      ...inTenant,
      path: "/endpoints/$endpoint/edit",
      beforeLoad: onlyIf(canManage),
      component: lazy(() => import("./endpoints/form/edit-page.js"), "EditEndpointPage"),
    }),
    endpoint.addChildren([
      createRoute({
        ...inEndpoint,
        path: "/",
        validateSearch: parameters("period"),
        component: lazy(() => import("./endpoints/endpoint-tabs.js"), "EndpointOverview"),
      }),
      createRoute({
        ...inEndpoint,
        path: "/deliveries",
        validateSearch: parameters(...DELIVERY_FILTERS),
        component: lazy(() => import("./endpoints/endpoint-tabs.js"), "EndpointHistory"),
      }),
    ]),
    createRoute({
      ...inTenant,
      path: "/deliveries",
      validateSearch: parameters(...DELIVERY_FILTERS),
      component: lazy(() => import("./deliveries/deliveries-page.js"), "DeliveriesPage"),
    }),
    createRoute({
      ...inTenant,
      path: "/troubleshoot",
      validateSearch: parameters("id", "kind"),
      component: lazy(() => import("./explain/explain-page.js"), "ExplainPage"),
    }),
    createRoute({
      ...inTenant,
      path: "/analytics",
      validateSearch: parameters("period", "endpoint"),
      component: lazy(() => import("./analytics/analytics-page.js"), "AnalyticsPage"),
    }),
    createRoute({
      ...inTenant,
      path: "/events",
      validateSearch: parameters("type"),
      component: lazy(() => import("./catalogue/catalogue-page.js"), "CataloguePage"),
    }),
    createRoute({
      ...inTenant,
      path: "/credits",
      component: lazy(() => import("./credits/credits-page.js"), "CreditsPage"),
    }),
    createRoute({
      ...inTenant,
      path: "/audit",
      validateSearch: parameters("action", "target"),
      component: lazy(() => import("./audit/audit-pages.js"), "TenantAuditPage"),
    }),
    createRoute({
      ...inTenant,
      path: "/keys",
      component: lazy(() => import("./keys/keys-pages.js"), "TenantKeysPage"),
    }),
  ]),
]);
