UPDATE item SET amount = -1 WHERE id = 2;
