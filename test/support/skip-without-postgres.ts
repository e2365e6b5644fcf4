import { beforeEach } from "vitest";
import { hasPostgres } from "./postgres.js";

beforeEach(({ skip }) => skip(!hasPostgres, "PostgreSQL is missing"));
