import { STATUS_CODES } from "node:http";
import type { TSchema } from "@sinclair/typebox";
import { VERSION } from "../base/version.js";
import { API_PREFIX, isKeyless, type Route } from "./route.js";
import { ErrorAnswer, Label, PlatformId } from "./schemas/common.js";

function asContent(schema: TSchema): object {
  return { [schema.contentMediaType ?? "application/json"]: { schema } };
}

function parametersOf(route: Route): object[] {
  const inPath = [...route.path.matchAll(/\{(\w+)\}/g)].map(([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: (name === "id" && route.id) || PlatformId,
  }));
  const inQuery = Object.entries(route.query?.properties ?? {}).map(([name, schema]) => ({
    name,
    in: "query",
    required: route.query?.required?.includes(name) ?? false,
    schema,
  }));
  const idempotencyKey = { name: "Idempotency-Key", in: "header", schema: Label };
  return [...inPath, ...inQuery, ...(route.takesIdempotencyKey ? [idempotencyKey] : [])];
}

function operationOf(route: Route, tag: string): object {
  const { name, summary, description, roles, streamedBody, answers } = route;
  const body = route.body ?? streamedBody;
  const access = isKeyless(route) ? "Needs no key." : `Roles: ${roles.join(", ")}.`;
  const headers =
    route.answerHeaders &&
    Object.fromEntries(
      Object.entries(route.answerHeaders).map(([name, schema]) => [name, { schema }]),
    );
  const responses = Object.entries(answers).map(([status, schema]) => [
    status,
    { description: STATUS_CODES[status], headers, ...(schema && { content: asContent(schema) }) },
  ]);
  return {
    operationId: name,
    tags: [tag],
    summary,
    description: [description, access].filter(Boolean).join("\n\n"),
    security: isKeyless(route) ? [] : undefined,
    parameters: parametersOf(route),
    requestBody: body && {
      required: body === streamedBody || body.required?.length > 0,
      content: asContent(body),
    },
    responses: {
      ...Object.fromEntries(responses),
      default: { description: "A refusal", content: asContent(ErrorAnswer) },
    },
  };
}

const OWN_OPERATION = {
  operationId: "getOpenApiDocument",
  summary: "This document",
  security: [],
  responses: { 200: { description: "OK", content: { "application/json": {} } } },
};

/** Made from the very schemas that validate requests. */
export function openApiDocument(groups: Readonly<Record<string, readonly Route[]>>): object {
  const paths: Record<string, Record<string, object>> = {};
  for (const [tag, routes] of Object.entries(groups)) {
    for (const route of routes) {
      const path = API_PREFIX + route.path;
      paths[path] = { ...paths[path], [route.method.toLowerCase()]: operationOf(route, tag) };
    }
  }
  return {
    openapi: "3.1.0",
    info: { title: "Waybill", version: VERSION, license: { name: "MIT", identifier: "MIT" } },
    security: [{ bearer: [] }, { apiKey: [] }],
    tags: Object.keys(groups).map((name) => ({ name })),
    paths: { ...paths, [`${API_PREFIX}/openapi.json`]: { get: OWN_OPERATION } },
    components: {
      securitySchemes: {
        bearer: { type: "http", scheme: "bearer" },
        apiKey: { type: "apiKey", in: "header", name: "X-API-Key" },
      },
    },
  };
}
