import { Injectable } from '@nestjs/common';
import { KeyedCipher } from '#cipher';
import { Context } from '#service';

@Injectable()
export class Cipher extends KeyedCipher {
  constructor({ settings }: Context) {
    super(settings, 'PROOFLOOP_VAULT_KEY', 'The vault');
  }
}
