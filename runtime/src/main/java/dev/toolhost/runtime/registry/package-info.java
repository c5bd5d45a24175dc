/** Finds a tool by name, and turns a caller's JSON into that tool's checked input. */
@NullMarked
package dev.toolhost.runtime.registry;

import org.jspecify.annotations.NullMarked;
