import type { Schema } from "./schema.js";

type Content = Record<string, { schema?: Schema }>;

interface OpenApiOperation {
  operationId: string;
  tags?: string[];
  summary: string;
  description?: string;
  parameters?: { name: string; in: string; required?: boolean; schema: Schema }[];
  requestBody?: { content: Content };
  responses: Record<string, { description: string; content?: Content }>;
}

export interface Operation extends OpenApiOperation {
  method: string;
  path: string;
}

export function operationsOf(document: object): Operation[] {
  const { paths } = document as { paths: Record<string, Record<string, OpenApiOperation>> };
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      ...operation,
      method: method.toUpperCase(),
      path,
    })),
  );
}

/** An operation's parameters of one kind, as the members of an object. */
export function parametersIn({ parameters = [] }: Operation, place: string): Schema | undefined {
  const found = parameters.filter((parameter) => parameter.in === place);
  if (found.length === 0) return undefined;
  return {
    properties: Object.fromEntries(found.map(({ name, schema }) => [name, schema])),
    required: found.filter(({ required }) => required).map(({ name }) => name),
  };
}

export function schemaIn(content: Content | undefined): Schema | undefined {
  const [type, media] = Object.entries(content ?? {})[0] ?? [];
  if (!type) return undefined;
  return type === "application/json" ? media?.schema : { type };
}
