/**
 * The embeddable engine: build a {@link dev.toolhost.runtime.ToolHost}, open a session, call tools.
 */
@NullMarked
package dev.toolhost.runtime;

import org.jspecify.annotations.NullMarked;
