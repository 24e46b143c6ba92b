SET synchronous_commit = off;
DO $$ BEGIN FOR n IN 1..26000 LOOP PERFORM txid_current(); COMMIT; END LOOP; END $$;
