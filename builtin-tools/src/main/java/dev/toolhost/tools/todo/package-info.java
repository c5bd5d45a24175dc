/** A session's task list, and the tool that writes it. */
@NullMarked
package dev.toolhost.tools.todo;

import org.jspecify.annotations.NullMarked;
