import {
  type ClientProxy,
  ClientProxyFactory,
  MessagePattern,
  RpcException,
  Transport,
} from '@nestjs/microservices';
import { firstValueFrom, timeout } from 'rxjs';
import { z } from 'zod';
import { messageOf, Refusal, REFUSAL_KINDS } from '#common';
import type { Question } from '#contracts';
import { connectionOptions } from '#messaging';

const REPLY_TIMEOUT_MS = 15_000;

const refusalReply = z.object({ refusal: z.enum(REFUSAL_KINDS), message: z.string() });

/** Marks a controller's method as the answer to a question. A Refusal reaches the asker whole. */
export function Answers<Input, Output>(question: Question<Input, Output>) {
  return <Method extends (input: Input) => Promise<Output>>(
    target: object,
    key: string,
    descriptor: TypedPropertyDescriptor<Method>,
  ): void => {
    const answer = descriptor.value;
    descriptor.value = async function (this: unknown, input: unknown) {
      try {
        return await answer?.call(this, question.input.parse(input));
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        throw new RpcException({ refusal: error.kind, message: error.message });
      }
    } as Method;
    MessagePattern(question.subject)(target, key, descriptor);
  };
}

export class Questions {
  private constructor(private readonly client: ClientProxy) {}

  static async open(natsUrl: string): Promise<Questions> {
    const options = connectionOptions(natsUrl);
    const client = ClientProxyFactory.create({ transport: Transport.NATS, options });
    await client.connect();
    return new Questions(client);
  }

  async ask<Input, Output>(question: Question<Input, Output>, input: Input): Promise<Output> {
    const replies = this.client.send<unknown>(question.subject, input);
    const reply = await firstValueFrom(replies.pipe(timeout(REPLY_TIMEOUT_MS))).catch(
      (error: unknown) => {
        const refused = refusalReply.safeParse(error);
        if (refused.success) throw new Refusal(refused.data.refusal, refused.data.message);
        const service = question.subject.split('.')[2] ?? question.subject;
        throw new Refusal(
          'unavailable',
          `The ${service} service gave no answer: ${messageOf(error)}`,
        );
      },
    );
    return question.output.parse(reply);
  }

  async close(): Promise<void> {
    await this.client.close();
  }
}
