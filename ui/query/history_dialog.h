#pragma once

#include "core/query/console_files.h"

#include <QDialog>

class QLineEdit;
class QListWidget;
class QPlainTextEdit;

namespace Tusk {

class StateStack;
class Worker;

/// Searches what was run before. Every word typed must be in the SQL or the server's name.
class HistoryDialog : public QDialog
{
    Q_OBJECT

public:
    /// `files` is the thread that writes the history.
    HistoryDialog(Worker &files, QWidget *parent);

Q_SIGNALS:
    void chosen(const QString &sql);

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    void showEntries(const Result<QList<HistoryEntry>> &entries);
    void search();
    void choose();

    QList<HistoryEntry> m_entries;
    QLineEdit *m_search;
    QListWidget *m_list;
    QPlainTextEdit *m_preview;
    StateStack *m_states = nullptr;
};

} // namespace Tusk
