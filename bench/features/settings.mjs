import { addEndpoint, DATA, lengthOf } from "./workbench.mjs";

async function addEndpoints({ times, http, url }) {
  await times((index) => http("PUT", `/endpoints/e${index}`, { url: `${url}/${index}` }));
}

async function deleteAll({ n, times, pages }, remove) {
  await times((index) => remove(`e${index}`));
  return n - (await lengthOf(pages("/endpoints")));
}

async function signIn({ client, tenant }) {
  const { url } = await client.console.createLink(tenant, { role: "admin" });
  return client.console.createSession(url.match(/[\w-]+$/)[0]);
}

export const SETTING_FEATURES = [
  {
    name: "create tenants",
    size: 20,
    via: {
      HTTP: (w) => w.times((index) => w.node.api("PUT", `/tenants/${w.tenant}-${index}`, {})),
      client: (w) => w.times((index) => w.client.tenants.put(`${w.tenant}-${index}`)),
    },
  },
  {
    name: "create keys",
    size: 10,
    via: {
      HTTP: (w) => w.times(() => w.http("POST", "/keys", { role: "admin" })),
      client: (w) => w.times(() => w.client.keys.create(w.tenant, { role: "admin" })),
    },
  },
  {
    name: "create endpoints",
    size: 5,
    via: {
      HTTP: (w) => w.times(() => w.http("POST", "/endpoints", { url: w.url })),
      client: (w) => w.times(() => w.client.endpoints.create(w.tenant, { url: w.url })),
    },
  },
  {
    name: "rotate secrets",
    size: 5,
    prepare: addEndpoints,
    via: {
      HTTP: (w) => w.times((index) => w.http("POST", `/endpoints/e${index}/rotate-secret`, {})),
      client: (w) => w.times((index) => w.client.endpoints.rotateSecret(w.tenant, `e${index}`)),
    },
  },
  {
    name: "delete endpoints",
    size: 5,
    prepare: addEndpoints,
    via: {
      HTTP: (w) => deleteAll(w, (id) => w.http("DELETE", `/endpoints/${id}`)),
      client: (w) => deleteAll(w, (id) => w.client.endpoints.delete(w.tenant, id)),
    },
  },
  {
    name: "list endpoints",
    size: 10,
    isRead: true,
    prepare: addEndpoints,
    via: {
      HTTP: (w) => lengthOf(w.pages("/endpoints")),
      client: (w) => lengthOf(w.client.endpoints.list(w.tenant).toArray()),
      "command line": (w) => lengthOf(w.command("endpoints", "list")),
      "console health": async (w) => (await w.http("GET", "/endpoint-health")).data.length,
    },
  },
  {
    name: "fan out",
    size: 10,
    isRead: true,
    prepare: addEndpoints,
    via: {
      HTTP: (w) =>
        w.http("POST", "/events", { type: "paid", data: DATA }).then(() => w.delivered()),
    },
  },
  {
    name: "read the audit log",
    size: 10,
    isRead: true,
    prepare: addEndpoints,
    via: {
      HTTP: (w) => countEndpointEntries(w.pages("/audit-log")),
      client: (w) => countEndpointEntries(w.client.auditLog.list(w.tenant).toArray()),
      "command line": (w) => countEndpointEntries(w.command("audit", "--all")),
    },
  },
  {
    name: "send tests",
    size: 10,
    prepare: addEndpoint,
    via: {
      HTTP: (w) => w.times(() => w.http("POST", "/endpoints/main/test", {})).then(w.delivered),
      client: (w) => w.times(() => w.client.endpoints.test(w.tenant, "main")).then(w.delivered),
    },
  },
  { name: "sign in", size: 10, via: { console: (w) => w.times(() => signIn(w)) } },
];

async function countEndpointEntries(entries) {
  return (await entries).filter(({ action }) => action.startsWith("endpoint")).length;
}
