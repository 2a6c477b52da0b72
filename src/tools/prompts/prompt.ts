import type { Type } from '@nestjs/common';
import { DiscoveryService } from '@nestjs/core';

export interface PromptArgument {
  readonly name: string;
  readonly description: string;
  readonly required?: boolean;
}

export interface PromptStep {
  /** Every tool that the text names. A caller who lacks one of them does not get the step. */
  readonly tools: readonly string[];
  readonly text: string;
  /** Does not by itself make the prompt worth offering. */
  readonly optional?: boolean;
}

/**
 * A job that a person picks from the client's menu, as steps for the model. Modules that declare the
 * same name share one prompt: their steps and arguments are joined.
 */
export interface Prompt {
  readonly name: string;
  readonly title: string;
  /** For the menu, and the first line of the request. It should name nothing that a scope can hide. */
  readonly description: string;
  readonly arguments?: readonly PromptArgument[];
  readonly steps: readonly PromptStep[];
}

export const PromptsMetadata = DiscoveryService.createDecorator<readonly Prompt[]>();

/** The provider that offers these prompts. */
export function providePrompts(...prompts: Prompt[]): Type {
  @PromptsMetadata(prompts)
  class Prompts {}
  return Prompts;
}
