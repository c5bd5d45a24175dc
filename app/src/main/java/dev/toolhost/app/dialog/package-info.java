/** Talks with whoever made a call: approvals, trust, a server's questions, and progress. */
@NullMarked
package dev.toolhost.app.dialog;

import org.jspecify.annotations.NullMarked;
