import type { IncomingHttpHeaders } from 'node:http';
import type { Upstream } from '../catalog/upstream';
import type { Grant } from '../grants/grant.repository';
import type { Endpoint } from './endpoints';
import type { Payload } from './payload';

/** A call whose token is good, ready to be sent. */
export interface Call {
  grant: Grant;
  upstream: Upstream;
  endpoint: Endpoint;
  key: string | undefined;
  /** The key's name in the tables. */
  credential: string;
  method: 'GET' | 'POST';
  url: URL;
  headers: IncomingHttpHeaders;
  payload: Payload;
}
