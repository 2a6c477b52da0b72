import { Injectable } from '@nestjs/common';
import { Consoles, type ControllerInfo, type ToolCall, ToolError } from '../../../index.js';

/** What a caller may know of the other sites of a console. */
@Injectable()
export class SiteScope {
  constructor(private readonly consoles: Consoles) {}

  /** The configured controllers that are sites of the same console as this one, itself included. */
  siblingsOf({ consoleId }: ControllerInfo): ControllerInfo[] {
    return this.consoles
      .names()
      .map((name) => this.consoles.reader(name).controller)
      .filter((other) => other.consoleId === consoleId);
  }

  /** Refuses a caller who lacks one of the console's sites. `what` begins the error's sentence. */
  requireWhole(controller: ControllerInfo, call: ToolCall, what: string): void {
    if (this.reachesWhole(controller, call)) return;
    throw new ToolError(
      'forbidden',
      `${what} spans the console's sites, so it takes them all in scope.`,
    );
  }

  /**
   * Gives a site's controller within the caller's scope: null if the site has none but may be
   * named, and undefined if the caller must not learn of it.
   */
  controllerOf(
    controller: ControllerInfo,
    call: ToolCall,
  ): (site: unknown) => string | null | undefined {
    const inScope = this.siblingsOf(controller).filter(({ name }) => call.reaches(name));
    const names = new Map<unknown, string>(inScope.map(({ site, name }) => [site, name]));
    const otherwise = this.reachesWhole(controller, call) ? null : undefined;
    return (site) => names.get(site) ?? otherwise;
  }

  private reachesWhole(controller: ControllerInfo, call: ToolCall): boolean {
    return this.siblingsOf(controller).every(({ name }) => call.reaches(name));
  }
}
