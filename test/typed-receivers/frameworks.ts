// Compiled against the packed kit by receiver-package.test.ts.
import { createServer } from "node:http";
import Database from "better-sqlite3";
import express from "express";
import Fastify from "fastify";
import { Hono } from "hono";
import pg from "pg";
import {
  downloadPdf,
  expressHandler,
  fastifyPlugin,
  fetchHandler,
  nodeHandler,
  openInbox,
  signedFixture,
  taskDocuments,
  verify,
} from "waybill-receiver";

const access = { origin: process.env.API_ORIGIN, apiKey: process.env.API_KEY, fetch };
const sender = { profile: "suparse", secret: process.env.WEBHOOK_SECRET } as const;

for (const database of [new Database(), new pg.Pool(), new pg.Client()]) {
  const inbox = await openInbox<"suparse">({
    database,
    endpoint: "invoices",
    async handle(event) {
      if (event.type === "document.approved") await downloadPdf(event, access);
      if (event.type === "task.failed") console.log(event.payload.data.error.code);
      for await (const document of taskDocuments(event, access)) console.log(document.file_name);
    },
  });
  const options = { ...sender, onEvent: inbox.accept };
  createServer(nodeHandler(options));
  express().post("/hooks", expressHandler(options));
  Fastify().register(fastifyPlugin("/hooks", options));
  new Hono().post("/hooks", (context) => fetchHandler(options)(context.req.raw));
}

nodeHandler({ ...sender, onEvent: (event) => event.payload.team_id.length });
createServer(({ headers }) => verify({ ...sender, headers, body: Buffer.alloc(0) }));
const request = new Request("https://receiver.example", signedFixture(sender));
verify({ ...sender, headers: request.headers, body: await request.arrayBuffer() });
