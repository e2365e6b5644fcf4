import type { Static } from "@sinclair/typebox";
import type * as schemas from "../../api/schemas/endpoints.js";
import { path } from "../address.js";
import type { Listing } from "../listing.js";
import { Resource } from "../resource.js";
import type { CallOptions } from "../transport.js";
import type { PageQuery, WithDates } from "../types.js";

export type Endpoint = Static<typeof schemas.EndpointAnswer>;
export type NewEndpoint = Static<typeof schemas.NewEndpointAnswer>;
export type EndpointInput = Static<typeof schemas.EndpointInput>;
export type EndpointImport = Static<typeof schemas.EndpointImport>;
export type EndpointPatch = Static<typeof schemas.EndpointPatch>;
export type RotationInput = Static<typeof schemas.RotationInput>;
export type Rotation = Static<typeof schemas.RotationAnswer>;
export type TestInput = Static<typeof schemas.TestInput>;
export type TestSent = Static<typeof schemas.TestAnswer>;
export type RecoveryInput = WithDates<Static<typeof schemas.RecoveryInput>>;
export type Recovery = Static<typeof schemas.RecoveryAnswer>;

export class Endpoints extends Resource {
  async create(tenant: string, body: EndpointInput, options?: CallOptions): Promise<NewEndpoint> {
    return this.transport.json(
      { method: "POST", path: path`/tenants/${tenant}/endpoints`, body },
      options,
    );
  }

  /** Creates or replaces it. Only a new endpoint comes with its `secret`. */
  async put(
    tenant: string,
    id: string,
    body: EndpointImport,
    options?: CallOptions,
  ): Promise<Endpoint & Partial<NewEndpoint>> {
    return this.transport.json(
      { method: "PUT", path: path`/tenants/${tenant}/endpoints/${id}`, body },
      options,
    );
  }

  list(tenant: string, query?: PageQuery, options?: CallOptions): Listing<Endpoint> {
    return this.listing({ path: path`/tenants/${tenant}/endpoints`, query }, options);
  }

  async get(tenant: string, id: string, options?: CallOptions): Promise<Endpoint> {
    return this.transport.json(
      { method: "GET", path: path`/tenants/${tenant}/endpoints/${id}` },
      options,
    );
  }

  async update(
    tenant: string,
    id: string,
    body: EndpointPatch,
    options?: CallOptions,
  ): Promise<Endpoint> {
    return this.transport.json(
      { method: "PATCH", path: path`/tenants/${tenant}/endpoints/${id}`, body },
      options,
    );
  }

  async delete(tenant: string, id: string, options?: CallOptions): Promise<void> {
    return this.transport.json(
      { method: "DELETE", path: path`/tenants/${tenant}/endpoints/${id}` },
      options,
    );
  }

  async rotateSecret(
    tenant: string,
    id: string,
    body: RotationInput = {},
    options?: CallOptions,
  ): Promise<Rotation> {
    return this.transport.json(
      { method: "POST", path: path`/tenants/${tenant}/endpoints/${id}/rotate-secret`, body },
      options,
    );
  }

  async clearSecret(tenant: string, id: string, options?: CallOptions): Promise<void> {
    return this.transport.json(
      { method: "DELETE", path: path`/tenants/${tenant}/endpoints/${id}/secret` },
      options,
    );
  }

  async test(
    tenant: string,
    id: string,
    body: TestInput = {},
    options?: CallOptions,
  ): Promise<TestSent> {
    return this.transport.json(
      { method: "POST", path: path`/tenants/${tenant}/endpoints/${id}/test`, body },
      options,
    );
  }

  /** Redelivers the period's events that failed or were cancelled, and if asked, those missed. */
  async recover(
    tenant: string,
    id: string,
    body: RecoveryInput,
    options?: CallOptions,
  ): Promise<Recovery> {
    return this.transport.json(
      { method: "POST", path: path`/tenants/${tenant}/endpoints/${id}/recover`, body },
      options,
    );
  }
}
