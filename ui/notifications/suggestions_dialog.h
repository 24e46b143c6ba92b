#pragma once

#include "core/server/server_link.h"

#include <QDialog>

class QLabel;
class QPushButton;
class QStandardItemModel;
class QTableView;

namespace Tusk {

class StateStack;
struct ChannelSuggestions;

/// Lists the channels that the database seems to use, each with where it was found. It deletes itself.
class SuggestionsDialog : public QDialog
{
    Q_OBJECT

public:
    SuggestionsDialog(ServerLink &server, QWidget *parent);

Q_SIGNALS:
    void chosen(const QStringList &channels);

private:
    void search();
    void showFound(const ChannelSuggestions &found);
    void chooseSelected();

    ServerLink &m_server;
    QStandardItemModel *m_rows;
    QTableView *m_table;
    StateStack *m_states;
    QLabel *m_notes;
    QPushButton *m_all;
};

} // namespace Tusk
