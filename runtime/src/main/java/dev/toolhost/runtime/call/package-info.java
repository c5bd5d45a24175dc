/** The pipeline that every call passes, and the session that a call runs in. */
@NullMarked
package dev.toolhost.runtime.call;

import org.jspecify.annotations.NullMarked;
