/** Loads the tools, resources, prompts and plugins in the project's and the user's folders. */
@NullMarked
package dev.toolhost.runtime.extension;

import org.jspecify.annotations.NullMarked;
