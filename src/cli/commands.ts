import type { Command } from "commander";

export interface CommandEntry {
  name: string;
  description: string;
  load(): Promise<Command>;
}

/** By their heading in `--help`. Only the command that is asked for is loaded, so a start is quick. */
export const COMMANDS: Record<string, CommandEntry[]> = {
  "Run the service:": [
    {
      name: "serve",
      description: "run the server",
      load: async () => (await import("./serve.js")).serveCommand(),
    },
    {
      name: "demo",
      description: "watch Waybill work, on a throwaway server, in a few seconds",
      load: async () => (await import("./demo.js")).demoCommand(),
    },
    {
      name: "console-link",
      description: "print a link that signs in to the console, from the data alone",
      load: async () => (await import("./console-link.js")).consoleLinkCommand(),
    },
    {
      name: "doctor",
      description: "check the database, keys, clock, mail and public URL",
      load: async () => (await import("./doctor.js")).doctorCommand(),
    },
    {
      name: "backup",
      description: "copy a SQLite installation to one file, also while it runs",
      load: async () => (await import("./backup.js")).backupCommand(),
    },
    {
      name: "restore",
      description: "check a backup, and restore it into an empty data folder",
      load: async () => (await import("./backup.js")).restoreCommand(),
    },
    {
      name: "migrate",
      description: "move a stopped SQLite installation to an empty PostgreSQL",
      load: async () => (await import("./migrate.js")).migrateCommand(),
    },
  ],
  "Use a running server:": [
    {
      name: "tenants",
      description: "manage tenants",
      load: async () => (await import("./tenants.js")).tenantsCommand(),
    },
    {
      name: "keys",
      description: "manage API keys",
      load: async () => (await import("./keys.js")).keysCommand(),
    },
    {
      name: "endpoints",
      description: "manage and test a tenant's endpoints",
      load: async () => (await import("./endpoints.js")).endpointsCommand(),
    },
    {
      name: "publish",
      description: "publish one event, or a JSON Lines file of them",
      load: async () => (await import("./publish.js")).publishCommand(),
    },
    {
      name: "events",
      description: "look at events, and at the catalogue of their types",
      load: async () => (await import("./events.js")).eventsCommand(),
    },
    {
      name: "event-types",
      description: "add the platform's own event types to the catalogue",
      load: async () => (await import("./event-types.js")).eventTypesCommand(),
    },
    {
      name: "profiles",
      description: "look at wire profiles, and check a file of the platform's own",
      load: async () => (await import("./profiles.js")).profilesCommand(),
    },
    {
      name: "deliveries",
      description: "search deliveries, and see their attempts",
      load: async () => (await import("./deliveries.js")).deliveriesCommand(),
    },
    {
      name: "redeliver",
      description: "send finished deliveries again",
      load: async () => (await import("./redeliver.js")).redeliverCommand(),
    },
    {
      name: "recover",
      description: "redeliver all that an endpoint missed in a period",
      load: async () => (await import("./recover.js")).recoverCommand(),
    },
    {
      name: "metrics",
      description: "print a node's Prometheus metrics",
      load: async () => (await import("./metrics.js")).metricsCommand(),
    },
    {
      name: "audit",
      description: "see who changed which endpoint, secret, key or setting",
      load: async () => (await import("./audit.js")).auditCommand(),
    },
    {
      name: "master-key",
      description: "rotate the key that seals secrets, with no downtime",
      load: async () => (await import("./master-key.js")).masterKeyCommand(),
    },
  ],
  "Build a receiver:": [
    {
      name: "listen",
      description: "forward a tenant's events to this machine, with no tunnel",
      load: async () => (await import("./listen.js")).listenCommand(),
    },
    {
      name: "trigger",
      description: "send an example event to waybill listen, as a test",
      load: async () => (await import("./trigger.js")).triggerCommand(),
    },
    {
      name: "verify",
      description: "say why a saved request and a secret do not match",
      load: async () => (await import("./verify.js")).verifyCommand(),
    },
  ],
};
