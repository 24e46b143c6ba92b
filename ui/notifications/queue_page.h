#pragma once

#include "core/queue/queue_reader.h"
#include "core/server/server_link.h"

#include <QWidget>

class QLineEdit;

namespace Tusk {

class MessagePane;
class ToolStrip;

/// A queue table: fetching, following, publishing and setting it up.
class QueuePage : public QWidget
{
    Q_OBJECT

public:
    explicit QueuePage(ServerLink &server);

    MessagePane &pane() { return *m_pane; }

protected:
    void showEvent(QShowEvent *event) override;

private:
    QWidget *makeForm();
    void createActions();
    Result<QueueQuery> readForm() const;
    void inspectTable();
    void showIntroduction();
    void fetch();
    void follow();
    void publish();
    void setUp();

    ServerLink &m_server;
    MessagePane *m_pane;
    QLineEdit *m_table = nullptr;
    QLineEdit *m_channel = nullptr;
    QLineEdit *m_from = nullptr;
    QLineEdit *m_to = nullptr;
    QLineEdit *m_where = nullptr;
};

} // namespace Tusk
