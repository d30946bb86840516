/* Accounts between which transactions move money, so that every snapshot must show the same sum.
 * Any thread may call all but bank_found(). */
#ifndef OG_TESTS_SYSTEM_BANK_H
#define OG_TESTS_SYSTEM_BANK_H

#include "tests/engine/behaviour/store.h"
#include "tests/support/random.h"

/* Makes the bank in the test's store. */
void bank_found(void);
og_space *bank_in(og_db *handle);

/* One transfer, tried until it commits. It reads the accounts by gets or by a cursor. */
void bank_transfer(test_random *random);

/* Each checks the sum. The first takes a cursor that has no row, and moves it off an end. */
void bank_audit_by_cursor(og_cursor *cursor, bool forward);
void bank_audit_by_gets(og_space *bank, og_txn *txn);
void bank_audit_by_batch(og_space *bank, og_txn *txn_or_null);

#endif
