import { UNRESERVED } from "../model/roles.js";

/** How resources are to be read. */
export interface Reading {
  /** For resources that name no role. It is checked when one needs it. */
  readonly defaultRole: string;
  readonly dropsResidue: boolean;
}

export const TOLERANT: Reading = { defaultRole: UNRESERVED, dropsResidue: true };
export const STRICT: Reading = { defaultRole: UNRESERVED, dropsResidue: false };
